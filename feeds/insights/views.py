from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.profiles.selectors import account_by_id
from core.web.charts import Chart
from core.web.pages import signed_in_id
from feeds.insights.selectors import insights_of


@require_safe
@never_cache
@login_required
def insights(request: HttpRequest) -> HttpResponse:
    found = insights_of(account_by_id(signed_in_id(request)))
    context = {
        "insights": found,
        "followers": Chart({day.date: day.followers for day in found.days}, is_line=True),
        "views": Chart({day.date: day.views for day in found.days}),
    }
    return render(request, "feeds/insights/insights.html", context)
