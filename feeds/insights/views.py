from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.profiles.selectors import account_by_id
from core.web.charts import Chart
from core.web.pages import member_page, signed_in_id
from feeds.insights.selectors import insights_of


@member_page
def insights(request: HttpRequest) -> HttpResponse:
    found = insights_of(account_by_id(signed_in_id(request)))
    context = {
        "insights": found,
        "followers": Chart({each.day: each.followers for each in found.days}, is_line=True),
        "views": Chart({each.day: each.views for each in found.days}),
    }
    return render(request, "feeds/insights/insights.html", context)
