from pathlib import Path

import pytest
from wireviz import wireviz

from dicetower.firmware import Settings

# Where the 40-pin header has each signal that the diagram uses.
HEADER = {1: "3V3", 11: "GPIO17", 13: "GPIO27", 15: "GPIO22", 16: "GPIO23", 18: "GPIO24"}
HEADER |= {22: "GPIO25"} | dict.fromkeys((6, 9, 14, 20, 25, 30, 34, 39), "GND")
ENDS = {
    "step_gpio": ("Driver", "STEP"),
    "direction_gpio": ("Driver", "DIR"),
    "enable_gpio": ("Driver", "nSLEEP+nRESET"),
    "home_gpio": ("Sensor", "OUT"),
    "button_gpio": ("Button", "SIGNAL"),
    "light_gpio": ("MOSFET", "GATE"),
}


@pytest.fixture(scope="module")
def harness():
    return wireviz.parse(Path(__file__).parents[1] / "wiring.yml", return_types="harness")


def wires(harness):
    def end(name, pin):
        connector = harness.connectors[name]
        return name, connector.pinlabels[connector.pins.index(pin)]

    return {
        (end(wire.from_name, wire.from_pin), end(wire.to_name, wire.to_pin))
        for cable in harness.cables.values()
        for wire in cable.connections
    }


def test_each_gpio_goes_where_the_firmware_expects(harness):
    drawn = {(start, end) for start, end in wires(harness) if start[1].startswith("GPIO")}
    assert drawn == {(("Pi", f"GPIO{n}"), ENDS[key]) for key, n in Settings().pins.gpios.items()}


def test_the_header_pins_carry_what_their_labels_say(harness):
    pi = harness.connectors["Pi"]
    assert [HEADER[pin] for pin in pi.pins] == pi.pinlabels


def test_the_motor_is_powered_only_through_the_stop_switch(harness):
    assert [start for start, end in wires(harness) if end[1] == "VMOT"] == [("Stop", "OUT")]
