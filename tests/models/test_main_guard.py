import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

START = "from exposure.models.engines.vllm_engine import unguarded_script\ndef main():\n    print(unguarded_script())\n"


@pytest.mark.parametrize(
    ("ending", "is_named"),
    [
        ("main()", True),
        ("# if __name__ == '__main__':\nmain()", True),
        ("main()\nif __name__ == '__main__':\n    pass", True),
        ("if __name__ == '__main__':\n    main()", False),
        ('if "__main__" == __name__: main()', False),
    ],
)
def test_a_script_with_no_guard_is_named(tmp_path, ending, is_named):
    script = tmp_path / "study.py"
    script.write_text(START + ending)
    output = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    assert output.strip() == str(script if is_named else None)
