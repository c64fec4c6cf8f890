from django.urls import path

from frontend.views import drafts, elan, pseudo_labels

urlpatterns = [
    path("languages/<slug:code>/drafts/", drafts.of_language, name="drafts"),
    path("languages/<slug:code>/drafts/next/", drafts.next_draft, name="next-draft"),
    path("languages/<slug:code>/drafts/stop/", drafts.stop, name="stop-drafting"),
    path("recordings/<int:pk>/drafts.eaf", elan.of_drafts, name="drafts-file"),
    path("runs/<int:pk>/pseudo-labels/", pseudo_labels.of_run, name="pseudo-labels"),
]
