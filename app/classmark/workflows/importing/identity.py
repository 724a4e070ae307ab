"""For write-back."""

from classmark.domain.identity import contradiction as plainly_different

__all__ = ["plainly_different"]
