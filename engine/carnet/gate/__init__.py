"""What every draft must pass: the limits and the secret screen."""
