from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from tracker import views
from tracker.models import Project

urlpatterns = [
    path("", views.home, name="home"),
    path("follow/user:<int:pk>", views.follow, {"model": User}),
    path("follow/project:<int:pk>", views.follow, {"model": Project}),
    path("token", views.token),
    path("login", LoginView.as_view(), name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
]
