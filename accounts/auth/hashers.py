from django.contrib.auth.hashers import PBKDF2PasswordHasher


class RandomSecretHasher(PBKDF2PasswordHasher):
    """For apps' secrets, which are too long to guess. A slow hash would only add load."""

    algorithm = "random_secret"
    iterations = 1
