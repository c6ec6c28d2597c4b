"""The one way from a front end to a notebook.

`caller` opens a notebook as the right actor, and `connection` does so for an agent that stays connected.
`steps` has what happens before and after each request, and `moves` follows an agent to another checkout.
"""
