from allauth.account.forms import ResetPasswordForm

from accounts.auth import addresses


class ResetForm(ResetPasswordForm):  # type: ignore[misc]  # allauth ships no types.
    def clean_email(self) -> str:
        """allauth would also write to an address that nobody has confirmed."""
        address: str = self.cleaned_data["email"].lower()
        owner = addresses.owner_of(address)
        self.users = [owner] if owner and owner.is_active else []
        return address
