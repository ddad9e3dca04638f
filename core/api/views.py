"""The base of every API view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.http import HttpResponse
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api import account_ids
from core.api.entities import EmptyEntity, Entity
from core.api.errors import UserRequired
from core.api.origins import Origin
from core.api.renderers import JsonRenderer
from core.api.requests import gather
from core.api.tokens import ANY_MEMBER, Token
from core.db.paging import Cursor, Page
from core.errors import Forbidden, TooMany
from core.parameters import Parameters
from core.web import rates

T = TypeVar("T")
E = TypeVar("E", bound=Entity)
Method = TypeVar("Method", bound=Callable[..., Any])

CURSOR_NAMES = ("max_id", "since_id", "min_id")


@dataclass(frozen=True)
class Operation:
    scopes: Sequence[str]
    anonymous: bool
    needs_account: bool
    own_limit: rates.Rate | None
    takes: type[Parameters] | None
    gives: Any


def operation(
    *scopes: str,
    gives: type[Entity] | None = None,
    takes: type[Parameters] | None = None,
    anonymous: bool = False,
    needs_account: bool = True,
    own_limit: rates.Rate | None = None,
) -> Callable[[Method], Method]:
    """Declare a view method's callers, input and output, for the checks and for the schema.

    A token needs one of `scopes`, if any are named. With `anonymous`, no token is needed.
    Without `needs_account`, an app's own token or a service key will do. `own_limit` is how often
    one caller, other than a service key, may use the views that share it. The method returns its
    answer, and is annotated with that: an `Entity`, a list of them, `Json`, or `None` for `{}`. One
    that returns a `Response` of its own names the entity in `gives`.
    """

    def declare(method: Method) -> Method:
        answer = gives or method.__annotations__["return"] or EmptyEntity
        vars(method)["operation"] = Operation(
            scopes, anonymous, needs_account, own_limit, takes, answer
        )
        return method

    return declare


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, *args: Any, **kwargs: Any) -> tuple[BaseRenderer, str]:
        return JsonRenderer(), JsonRenderer.media_type


class ApiView(APIView):
    renderer_classes = [JsonRenderer]
    content_negotiation_class = AlwaysJson
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]

    default_limit = 40
    is_open_to_visitors = False
    """Whether a members-only site answers it without an account."""
    viewer_id: int | None
    """The token's account. In an anonymous operation it may be `None`, or `ANY_MEMBER`."""
    params: dict[str, Any]
    """What the operation's `takes` validated."""

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        view: Any = super().as_view(**options)
        view.login_required = not cls.is_open_to_visitors
        return view

    def check_permissions(self, request: Request) -> None:
        declared = self._operation
        token = request.user if isinstance(request.user, Token) else None
        # Else a token of any scope would see there what only its owner may.
        is_for_all = declared.anonymous and not declared.scopes
        self.viewer_id = token.viewer_id if token else None
        if self.viewer_id and is_for_all:
            self.viewer_id = ANY_MEMBER
        if token and token.lacks_actor:
            raise Forbidden(_("X-Act-As: this key has no such account, or it is suspended."))
        if token and declared.scopes and not any(map(token.allows, declared.scopes)):
            message = _("This needs a token with the scope %(scope)s.")
            raise exceptions.PermissionDenied(message % {"scope": declared.scopes[0]})
        if not (token or declared.anonymous):
            raise exceptions.NotAuthenticated
        if not self.viewer_id and declared.needs_account and not declared.anonymous:
            raise UserRequired

    def perform_authentication(self, request: Request) -> None:
        """A call counts whether or not its token is any good."""
        token = None
        try:
            token = request.user if isinstance(request.user, Token) else None
        finally:
            self._spend(token)

    def _spend(self, token: Token | None) -> None:
        spent = [rate := (token and token.rate) or rates.address_rate(self.request)]
        if (own := self._operation.own_limit) and not (token and token.is_service_key):
            spent.append(rates.Rate(f"{rate.name}:{own.name}", own.limit))
        if usage := rates.spend(*spent):
            self.headers |= usage.headers
            if usage.left < 0:
                message = _("Too many requests. Try again in %(seconds)s seconds.")
                raise TooMany(message, seconds=self.headers["Retry-After"])

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if takes := self._operation.takes:
            given = gather(request, takes)
            if takes.REFUSES_UNKNOWN_FROM_KEYS and self.token.is_service_key:
                takes.refuse_unknown(given)
            self.params = takes.read(given)
            for name in account_ids.account_fields(takes):
                account_ids.resolve(self.params, name, self.key_id)
        if "account_id" in kwargs:  # The view's method is called with `self.kwargs`.
            account_ids.resolve(self.kwargs, "account_id", self.key_id)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(response, HttpResponse):
            response = Response({} if response is None else response)
        return super().finalize_response(request, response, *args, **kwargs)

    @cached_property
    def origin(self) -> Origin:
        origin = Origin(f"{self.request.scheme}://{self.request.get_host()}")
        token = self.request.auth
        origin.caller_id = token.account_id if isinstance(token, Token) else None
        origin.key_id = self.key_id
        return origin

    @property
    def key_id(self) -> int | None:
        """The caller's service key, or the one that minted its token."""
        return token.key_id if isinstance(token := self.request.auth, Token) else None

    @property
    def token(self) -> Token:
        """The caller's token, in an operation that is not anonymous."""
        assert isinstance(self.request.auth, Token)
        return self.request.auth

    @property
    def user_id(self) -> int:
        """`viewer_id`, in an operation that is not anonymous."""
        assert self.viewer_id
        return self.viewer_id

    def params_as(self, shape: type[T]) -> T:
        """A dataclass, made of those of `params` that are its fields."""
        names = shape.__annotations__
        return shape(**{name: value for name, value in self.params.items() if name in names})

    @property
    def cursor(self) -> Cursor:
        """The page that is asked for, of twice `default_limit` at most."""
        limit = min(self.params.get("limit", self.default_limit), 2 * self.default_limit)
        return Cursor(limit, **{name: self.params.get(name) for name in CURSOR_NAMES})

    def paged(self, page: Page[T], entity: Callable[[T, Origin], E]) -> list[E]:
        """A page's items as entities."""
        self.link_pages(page)
        return [entity(item, self.origin) for item in page]

    def link_pages(self, page: Page[T]) -> None:
        """Put a page's cursors and its total in the headers."""
        # Clients expect `next` first.
        cursors = [("next", "max_id", page.next_id), ("prev", "min_id", page.previous_id)]
        start = self._address_less_cursor()
        if links := [f'<{start}{name}={id}>; rel="{rel}"' for rel, name, id in cursors if id]:
            self.headers["Link"] = ", ".join(links)
        if page.total is not None:
            self.headers["X-Total-Count"] = str(page.total)

    def _address_less_cursor(self) -> str:
        given = self.request.query_params.lists() if self.request.META.get("QUERY_STRING") else ()
        query = urlencode([each for each in given if each[0] not in CURSOR_NAMES], doseq=True)
        return f"{self.origin}{self.request.path}?{query}{'&' if query else ''}"

    @cached_property
    def _operation(self) -> Operation:
        name = (self.request.method or "").lower()
        if name not in self.http_method_names or not hasattr(self, name):
            raise exceptions.MethodNotAllowed(name.upper())
        declared: Operation = getattr(self, name).operation
        return declared
