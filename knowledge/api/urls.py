from django.urls import include, path

from knowledge.api import articles, discussion

app_name = "knowledge_api"

article = [
    path("", articles.ArticleDetail.as_view(), name="article"),
    path("merge/", articles.ArticleMerge.as_view(), name="merge"),
    path("revisions/", articles.RevisionList.as_view(), name="revisions"),
    path("revisions/<int:number>/restore/", articles.RevisionRestore.as_view(), name="restore"),
    path("answers/", discussion.AnswerList.as_view(), name="answers"),
    path("answers/<int:answer_id>/", discussion.AnswerDetail.as_view(), name="answer"),
    path("answers/<int:answer_id>/accept/", discussion.AnswerAccept.as_view(), name="accept"),
    path("answers/<int:answer_id>/helped/", discussion.AnswerHelped.as_view(), name="helped"),
    path("comments/", discussion.CommentList.as_view(), name="comments"),
    path("comments/<int:comment_id>/", discussion.CommentDetail.as_view(), name="comment"),
]

urlpatterns = [
    path("articles/", articles.ArticleList.as_view(), name="articles"),
    path("articles/<slug:slug>/", include(article)),
]
