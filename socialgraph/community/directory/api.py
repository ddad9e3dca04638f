from rest_framework.request import Request

from accounts.profiles.entities import AccountEntity
from core.api.views import ApiView, operation
from socialgraph.community.directory.parameters import Stretch
from socialgraph.community.directory.selectors import directory


class Directory(ApiView):
    @operation("read:accounts", anonymous=True, takes=Stretch)
    def get(self, request: Request) -> list[AccountEntity]:
        """The members who let themselves be suggested."""
        found = directory(self.viewer_id, **self.params)
        return [AccountEntity.of(each.account, self.origin) for each in found]
