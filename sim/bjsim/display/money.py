"""Money and its like, in words."""

from decimal import Decimal


def dollars(amount: Decimal | float, *, signed: bool = False) -> str:
    """Return money as `$7.50`, with more digits only where an exact amount has them."""
    exponent = amount.normalize().as_tuple().exponent if isinstance(amount, Decimal) else 0
    sign = "+" if signed and amount > 0 else ""
    if amount < -1e-9:
        sign = "-"
    return f"{sign}$" + f"{amount:,.{max(2, -int(exponent))}f}".removeprefix("-")


def whole_dollars(amount: float) -> str:
    """Return money as `$25`, with cents only where it has them."""
    return dollars(round(amount, 2)).removesuffix(".00")
