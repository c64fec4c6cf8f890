from django import template

from corpus.models import User
from review.requests import inbox

register = template.Library()


@register.filter
def waiting_requests(user: User) -> int:
    return inbox.waiting_for(user).count()
