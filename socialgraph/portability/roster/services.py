"""A roster is uploaded and previewed, and then each person on it is sent an invitation."""

from collections.abc import Iterator
from typing import IO, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.auth.addresses import confirmed
from core.db import locks
from socialgraph.community.invitations.selectors import usable
from socialgraph.community.invitations.services import invite_by_mail
from socialgraph.community.models import Invitation
from socialgraph.portability.models import Roster
from socialgraph.portability.roster.reading import Person, read_roster


class Judged(NamedTuple):
    person: Person
    obstacle: str
    """Why they get no invitation, or nothing."""


@transaction.atomic
def upload(*, owner_id: int, file: IO[bytes]) -> Roster:
    """It takes the place of its owner's earlier one. Raises `Refused`."""
    people = read_roster(file)
    Roster.objects.filter(owner_id=owner_id).delete()
    return Roster.objects.create(owner_id=owner_id, rows=people)


def judged(roster: Roster) -> Iterator[Judged]:
    people = [Person(*row) for row in roster.rows]
    addresses = [person.address for person in people]
    invited = usable().filter(email__in=addresses).values_list("email", flat=True)
    members = confirmed().filter(email__in=addresses).values_list("email", flat=True)
    obstacles = dict.fromkeys(invited, _("Already invited"))
    used = Invitation.objects.filter(email__in=addresses, joined__gt=0)
    obstacles |= dict.fromkeys(used.values_list("email", flat=True), _("Has joined before"))
    obstacles |= dict.fromkeys(members, _("Already a member"))
    for person in people:
        if person.is_valid:
            yield Judged(person, obstacles.get(person.address, ""))
            obstacles.setdefault(person.address, _("The same address as an earlier row"))
        else:
            yield Judged(person, _("Not an email address") if person.address else _("No address"))


@transaction.atomic
def send(*, owner_id: int, roster_id: int, pack_id: int | None) -> int:
    """Invite them, drop the roster, and say how many they were. A repeat invites nobody."""
    locks.take_turn("rosters")
    if (roster := Roster.objects.filter(owner_id=owner_id, pk=roster_id).first()) is None:
        return 0
    people = [(p.name, p.address) for p, obstacle in judged(roster) if not obstacle]
    roster.delete()
    return invite_by_mail(inviter_id=owner_id, people=people, pack_id=pack_id)
