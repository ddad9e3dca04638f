"""A service key, as a product holds one."""

from django.test import Client

from accounts.models import ServiceAccount, ServiceKey
from socialgraph.integrations.service.services import give_new_secret
from tests.support.people import Api


def new_secret(**fields):
    return give_new_secret(ServiceKey(name="Shop", **fields))


def service(secret, acting_as=None):
    """The API with a key, or with a token that one minted."""
    api = Api()
    acting = {} if acting_as is None else {"X-Act-As": acting_as}
    api.client = Client(headers={"Authorization": f"Bearer {secret}", **acting})
    return api


def put(secret, external_id, **fields):
    return service(secret).request("put", f"service/accounts/{external_id}", fields)


class Product:
    """Calling it gives the API as one of its accounts, or as none."""

    def __init__(self, *people, **fields):
        self.secret = new_secret(**fields)
        self.key = ServiceKey.objects.latest("pk")
        for each in people:
            self.put(each)

    def __call__(self, acting_as=None):
        return service(self.secret, acting_as)

    def put(self, external_id, **fields):
        answer = put(self.secret, external_id, **fields)
        assert answer.status_code == 200, answer.content
        return answer.json()

    def topic(self, external_id, *followers, **fields):
        topic = self.put(external_id, kind="topic", **fields)
        self.follow(*((each, external_id) for each in followers))
        return topic

    def follow(self, *pairs):
        follows = [{"follower": one, "followee": other} for one, other in pairs]
        results = self().post("service/follows", follows=follows)
        assert {each["result"] for each in results} <= {"done"}, results

    def user(self, external_id):
        return ServiceAccount.objects.get(key=self.key, external_id=external_id).account

    def mint(self, external_id, **terms):
        return self().post(f"service/accounts/{external_id}/tokens", **terms)["access_token"]

    def load(self, *posts):
        return self().post("service/history", posts=posts)
