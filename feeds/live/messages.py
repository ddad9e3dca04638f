"""Tells a conversation's members of its messages. An app hears nothing of a request."""

from core.live.audience import Audience
from core.live.hub import judges
from feeds.conversations.entities import ConversationEntity
from feeds.conversations.selectors import conversation_if_shown
from feeds.live.listeners import App, OpenPage
from feeds.models import Membership
from feeds.news import MessageChanged
from feeds.posts.selectors.reading import read_posts


@judges(MessageChanged)
def tell_of_message(audience: Audience, news: MessageChanged) -> None:
    me = news.account_id
    for page in audience.of_accounts(OpenPage, [me]):
        page.nudge("messages")
    apps = [app for app in audience.of_accounts(App, [me]) if app.named("direct", "user")]
    own = Membership.objects.filter(account_id=me, conversation_id=news.conversation_id)
    if not (apps and own.filter(is_request=False).exists()):
        return
    message = read_posts(me, [news.message_id]).get(news.message_id)
    is_new = message and news.event == "conversation"
    conversation = conversation_if_shown(me, news.conversation_id) if is_new else None
    for app in apps:
        if conversation:
            app.send(
                news.event, ConversationEntity.of(conversation, app.origin), app.named("direct")
            )
        elif news.event == "status.update" and message:
            app.show("status.update", message, app.named("direct", "user"))
        elif news.event == "delete" and not message:
            app.withdraw(news.message_id, app.named("direct", "user"))
