"""The secret screen: what looks like a credential, and the secrets that a person has stored."""
