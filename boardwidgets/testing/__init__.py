"""Checking that a game keeps the engine contract."""

from .checking import check_game
from .checkup import ContractError, Report

__all__ = ["ContractError", "Report", "check_game"]
