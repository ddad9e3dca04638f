from django.urls import path

from socialgraph.push import api, views

urlpatterns = [
    path("api/v1/push/subscription", api.Subscription.as_view()),
    path("settings/push", views.push_settings, name="push"),
    path("settings/push/on", views.turn_on, name="turn_push_on"),
    path("settings/push/off", views.turn_off, name="turn_push_off"),
    path("push.js", views.worker, name="push_worker"),
]
