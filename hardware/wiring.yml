# The wiring diagram's source, for WireViz. A test holds its GPIO numbers to the firmware's.
metadata:
  title: dicetower wiring

connectors:
  Pi:
    type: Raspberry Pi header
    pins: [11, 13, 15, 14, 1, 16, 9, 18, 20, 22, 25]
    pinlabels: [GPIO17, GPIO27, GPIO22, GND, 3V3, GPIO23, GND, GPIO24, GND, GPIO25, GND]
  Driver:
    type: DRV8825 board
    pinlabels: [STEP, DIR, nSLEEP+nRESET, GND, M0+M1, VMOT, GND MOT, A1, A2, B1, B2]
    notes: |
      10 kΩ from each of STEP, DIR
      and nSLEEP+nRESET to GND.
      100 µF across VMOT and GND MOT.
  Sensor:
    type: TCST2103
    pinlabels: [VCC, OUT, GND]
    notes: |
      150 Ω from VCC to the LED's anode.
      4.7 kΩ from VCC to OUT, the collector.
      Cathode and emitter to GND.
  Button:
    type: Roll button
    pinlabels: [SIGNAL, GND]
  MOSFET:
    type: Logic-level, low side
    pinlabels: [GATE, SOURCE, DRAIN]
    notes: 10 kΩ from GATE to SOURCE.
  Supply:
    type: 12 V, 2 A
    pinlabels: [+12V, 0V]
  Stop:
    type: Latching stop switch
    pinlabels: [IN, OUT]
  Motor:
    type: NEMA 17
    pinlabels: [A+, A-, B+, B-]
  Light:
    type: 12 V LED strips
    pinlabels: [+12V, RETURN]

cables:
  Drive: {colors: [YE, GN, BU, BK, OG], gauge: 26 AWG}
  Home: {colors: [OG, WH, BK], gauge: 26 AWG}
  Roll: {colors: [GY, BK], gauge: 26 AWG}
  Gate: {colors: [VT, BK], gauge: 26 AWG}
  Feed: {colors: [RD], gauge: 22 AWG}
  Switched: {colors: [RD], gauge: 22 AWG}
  Ground: {colors: [BK, BK], gauge: 22 AWG}
  Lamp: {colors: [RD], gauge: 22 AWG}
  Return: {colors: [BN], gauge: 22 AWG}
  Coils: {colors: [BK, GN, RD, BU], gauge: 24 AWG}

connections:
  - [{Pi: [11, 13, 15, 14, 1]}, {Drive: [1-5]}, {Driver: [STEP, DIR, nSLEEP+nRESET, GND, M0+M1]}]
  - [{Pi: [1, 16, 9]}, {Home: [1-3]}, {Sensor: [VCC, OUT, GND]}]
  - [{Pi: [18, 20]}, {Roll: [1, 2]}, {Button: [SIGNAL, GND]}]
  - [{Pi: [22, 25]}, {Gate: [1, 2]}, {MOSFET: [GATE, SOURCE]}]
  - [{Supply: [+12V]}, {Feed: [1]}, {Stop: [IN]}]
  - [{Stop: [OUT]}, {Switched: [1]}, {Driver: [VMOT]}]
  - [{Supply: [0V]}, {Ground: [1]}, {Driver: [GND MOT]}]
  - [{Supply: [0V]}, {Ground: [2]}, {MOSFET: [SOURCE]}]
  - [{Supply: [+12V]}, {Lamp: [1]}, {Light: [+12V]}]
  - [{MOSFET: [DRAIN]}, {Return: [1]}, {Light: [RETURN]}]
  - [{Driver: [A1, A2, B1, B2]}, {Coils: [1-4]}, {Motor: [A+, A-, B+, B-]}]
