"""Imports all but posts, through the ordinary services. Each says whether it changed anything."""

from typing import Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import models as accounts
from accounts.profiles.parameters import stored_fields
from accounts.profiles.services import PROFILE_IMAGES, update_profile
from accounts.profiles.time_zones import time_zones
from core.errors import NotFound, Refused, TooMany
from core.images.backends import Unavailable
from core.text.lengths import fitted
from feeds.filters.services import KeywordChange, create_once
from feeds.models import MAX_KEYWORD_LENGTH, Bookmark
from feeds.posts.services.bookmarks import bookmark
from feeds.posts.services.publishing import narrower
from feeds.tags.services import follow_tag
from follows.discovery.services import dismiss
from follows.lists import services as lists
from follows.models import MAX_NOTE_LENGTH, MAX_TITLE_LENGTH, Dismissal, FollowList
from follows.relations.notes import set_note
from follows.relations.pairs import both_ways
from follows.relations.restrictions import block, mute
from follows.relations.services import follow
from socialgraph.community.directory.selectors import discoverable
from socialgraph.community.models import MAX_PACK_DESCRIPTION, MAX_PACK_TITLE, StarterPack
from socialgraph.community.packs.selectors import MAX_MEMBERS
from socialgraph.community.packs.services import save_pack
from socialgraph.portability.archives import entries
from socialgraph.portability.archives.source import Source
from socialgraph.portability.models import ArchiveItem


def apply(source: Source, item: ArchiveItem, entry: entries.Entry) -> bool:
    """Raises `Refused`."""
    match entry:
        case entries.Profile():
            return _profile(source, item, entry)
        case entries.Person():
            return _person(source, item.kind, entry)
        case entries.AccountList():
            ids = dict(zip(entry.members, entry.member_ids, strict=False))
            found = source.account_ids({name: ids.get(name) for name in entry.members})
            members = list(dict.fromkeys(found[name] for name in entry.members if name in found))
            return (_list if item.kind == "lists" else _pack)(source.job.account_id, entry, members)
        case entries.Filter():
            return _filter(source.job.account_id, entry)
        case entries.Tag():
            return follow_tag(account_id=source.job.account_id, name=entry.name)
        case entries.Bookmark():
            return _bookmark(source, entry)
    raise TypeError(entry)


def _profile(source: Source, item: ArchiveItem, old: entries.Profile) -> bool:
    """Each setting of privacy becomes the stricter of the two, before any post arrives."""
    user = accounts.User.objects.get(pk=source.job.account_id)
    fields: dict[str, Any] = {
        "locked": user.locked or old.locked or source.would_widen,
        "hides_lists": user.hides_lists or old.hides_lists,
        "discoverable": user.discoverable and old.discoverable,
        "searchable": user.searchable and old.searchable,
        "hears_only_followed": user.hears_only_followed or old.hears_only_followed,
        "quote_policy": max(
            user.quote_policy, old.quote_policy, key=accounts.QuotePolicy.values.index
        ),
        "message_policy": max(
            user.message_policy, old.message_policy, key=accounts.MessagePolicy.values.index
        ),
    }
    if old.default_visibility in accounts.FEED_VISIBILITIES:
        fields["default_visibility"] = narrower(
            user.default_visibility, old.default_visibility.value
        )
    if source.job.takes_profile:
        pairs = old.profile_fields[: accounts.MAX_PROFILE_FIELDS]
        size = accounts.MAX_FIELD_LENGTH
        given = {
            "display_name": fitted(
                " ".join(old.display_name.split()), accounts.MAX_DISPLAY_NAME_LENGTH
            ),
            "bio": fitted(old.bio, accounts.MAX_BIO_LENGTH),
            "profile_fields": stored_fields((fitted(a, size), fitted(b, size)) for a, b in pairs),
            "wants_digest": old.wants_digest,
            "wants_reminders": old.wants_reminders,
            "wants_announcements": old.wants_announcements,
            "language": old.language if old.language in ("", *dict(settings.LANGUAGES)) else None,
            "time_zone": old.time_zone if old.time_zone in dict(time_zones()) else None,
        }
        fields |= {name: value for name, value in given.items() if value is not None}
    update_profile(account_id=user.pk, **fields)
    for kind in PROFILE_IMAGES if source.job.takes_profile else ():
        try:
            if name := getattr(old, f"{kind}_file"):
                update_profile(account_id=user.pk, **{kind: source.image(name)})
        except (Unavailable, TooMany):  # The site's own trouble, so the job tries again.
            raise
        except Refused as refusal:
            item.detail = _("It came without an attachment: %(why)s") % {"why": refusal}
    return True


def _person(source: Source, kind: str, person: entries.Person) -> bool:
    me, other = source.job.account_id, source.account_ids({person.username: person.id})
    if (id := other.get(person.username, me)) == me:
        is_trusted = source.is_here or source.job.trusts_names
        raise NotFound(
            _("No account here has this name")
            if is_trusted
            else _("From another site, and not confirmed as the same person")
        )
    if kind == "blocks":
        return block(account_id=me, target_id=id)
    if kind == "mutes":
        if person.expires_at and person.expires_at <= timezone.now():
            raise Refused(_("This mute has already ended."))
        terms: Any = {
            "hides_notifications": person.hides_notifications,
            "expires_at": person.expires_at,
        }
        return mute(account_id=me, target_id=id, **terms)
    if kind == "notes":
        return set_note(account_id=me, target_id=id, text=fitted(person.text, MAX_NOTE_LENGTH))
    if kind == "dismissed_suggestions":
        is_new = not Dismissal.objects.filter(account_id=me, target_id=id).exists()
        dismiss(account_id=me, target_id=id)
        return is_new
    return follow(
        follower_id=me,
        followee_id=id,
        enforce_daily_limit=False,
        quiet=True,
        shows_reposts=person.shows_reposts,
        notifies=person.notifies,
        daily_cap=person.daily_cap,
    )


def _list(me: int, old: entries.AccountList, member_ids: list[int]) -> bool:
    """Of its members, those whom the import has followed or asked."""
    title = fitted(" ".join(old.title.split()), MAX_TITLE_LENGTH)
    if not title or old.replies_policy not in FollowList.Replies.values:
        raise Refused(_("The list's title or settings cannot be read."))
    same = FollowList.objects.filter(owner_id=me, title=title).order_by("pk").first()
    named = same or lists.create_list(
        owner_id=me, title=title, replies_policy=old.replies_policy, is_exclusive=old.is_exclusive
    )
    listed = set(named.members.values_list("account_id", flat=True))
    pairs = both_ways(me, [id for id in member_ids if id != me])
    ids = [
        id
        for id in member_ids
        if id not in listed and (id == me or pairs[id][0].follows or pairs[id][0].requests)
    ]
    lists.add_members(owner_id=me, list_id=named.pk, account_ids=ids)
    return bool(ids) or same is None


def _pack(me: int, old: entries.AccountList, member_ids: list[int]) -> bool:
    title = fitted(" ".join(old.title.split()), MAX_PACK_TITLE)
    if StarterPack.objects.filter(owner_id=me, title=title).exists():
        return False
    willing = set(discoverable(me).filter(pk__in=member_ids).values_list("pk", flat=True))
    if not (title and (members := [id for id in member_ids if id in willing][:MAX_MEMBERS])):
        raise Refused(_("Nobody in this starter pack is here."))
    description = fitted(old.description, MAX_PACK_DESCRIPTION)
    save_pack(owner_id=me, pack_id=None, title=title, description=description, members=members)
    return True


def _filter(me: int, old: entries.Filter) -> bool:
    """Its words. The single posts that it held stay behind."""
    keywords = [
        KeywordChange(text=fitted(each.text, MAX_KEYWORD_LENGTH), is_whole_word=each.is_whole_word)
        for each in old.keywords
    ]
    return create_once(
        account_id=me,
        title=fitted(" ".join(old.title.split()), MAX_KEYWORD_LENGTH),
        contexts=list(dict.fromkeys(each.value for each in old.contexts)),
        action=old.action.value,
        expires_at=old.expires_at,
        keywords=keywords,
    )


def _bookmark(source: Source, old: entries.Bookmark) -> bool:
    if (id := source.post_ids({old.post_id}).get(str(old.post_id))) is None:
        raise NotFound(_("That post is not on this site."))
    is_new = not Bookmark.objects.filter(account_id=source.job.account_id, post_id=id).exists()
    bookmark(account_id=source.job.account_id, post_id=id)
    return is_new
