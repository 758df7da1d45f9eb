from django.urls import path
from rest_framework.routers import SimpleRouter

from reviewer.api import views

router = SimpleRouter()
router.register("reviews", views.ReviewViewSet)

urlpatterns = [*router.urls, path("rules/", views.RuleList.as_view(), name="rule-list")]
