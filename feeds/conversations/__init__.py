"""Messages are posts whose visibility is `direct`. This sorts them into conversations."""
