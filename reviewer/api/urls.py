from django.urls import path
from rest_framework.routers import SimpleRouter

from reviewer.api import triage, views

router = SimpleRouter()
router.register("reviews", views.ReviewViewSet)

urlpatterns = [
    *router.urls,
    path("reviews/<uuid:id>/fixes/", triage.Fixes.as_view(), name="review-fixes"),
    path("reviews/<uuid:id>/patch/", triage.Patch.as_view(), name="review-patch"),
    path("reviews/<uuid:id>/patched/", triage.Patched.as_view(), name="review-patched"),
    path("reviews/<uuid:id>/log/", triage.Log.as_view(), name="review-log"),
    path("reviews/<uuid:id>/marks/<slug:fingerprint>/", triage.FindingMark.as_view(), name="review-mark"),
    path("rules/", views.RuleList.as_view(), name="rule-list"),
]
