"""The plumbing under the apps. It has no idea of follows or posts."""
