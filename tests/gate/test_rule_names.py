from carnet.gate.secrets.detectors import detect
from fake_secrets import FORMATS


def test_a_json_web_token_is_refused_under_that_name():
    assert [rule for _, _, rule in detect(FORMATS["jwt"]().value)] == ["JSON Web Token"]
