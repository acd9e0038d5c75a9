"""How far assessors agree with each other and with themselves."""
