from allauth.account.forms import ResetPasswordForm

from accounts.auth import addresses


class ResetForm(ResetPasswordForm):  # type: ignore[misc]  # allauth ships no types.
    def clean_email(self) -> str:
        """Find the address's owner. allauth would also write to one that nobody has confirmed."""
        address: str = self.cleaned_data["email"].lower()
        owner = addresses.owner_of(address)
        self.users = [owner] if owner and owner.is_active else []
        return address
