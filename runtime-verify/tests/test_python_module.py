"""The Python module's interface, with or without a driver."""

import unittest

import tpverify


class ModuleTest(unittest.TestCase):
    def test_starts_in_the_default_mode(self) -> None:
        self.assertEqual(tpverify.get_sync_debug_mode(), 0)

    def test_refuses_an_unknown_mode(self) -> None:
        for mode in ("loud", 3, -1):
            with self.assertRaisesRegex(ValueError, repr(mode)):
                tpverify.set_sync_debug_mode(mode)

    def test_a_mode_is_enforced_or_refused(self) -> None:
        try:
            with tpverify.sync_debug_mode("warn"):
                self.assertEqual(tpverify.get_sync_debug_mode(), 1)
        except RuntimeError as error:
            self.assertRegex(str(error), "driver|CUPTI")
        self.assertEqual(tpverify.get_sync_debug_mode(), 0)


if __name__ == "__main__":
    unittest.main()
