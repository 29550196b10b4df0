"""Units from headers. A trained model depends on the expected values here."""

import pytest

from prince_fairseq.check.checker import check_text
from prince_fairseq.facts.headers import with_unit
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import plain_sentence
from prince_fairseq.prepare.input_format import InputFormat

READ = """
weight_kg | 14 | weight | 14 kg
WEIGHT_KG | 1,400.5 | WEIGHT | 1,400.5 kg
Price (EUR) | 45 | Price | €45
Price € | 10-20 | Price | €10-20
balance_usd | -45.10 | balance | -$45.10
fee_chf | 12 | fee | 12 CHF
price_pounds | 3 | price | £3
weight_pounds | 3 | weight | 3 pounds
capacity_l | 40 | capacity | 40 L
Area [m²] | 85 | Area | 85 m²
area_sqm | 85 | area | 85 m²
area_km2 | 85 | area | 85 km²
floor_area_sq_ft | 900 | floor area | 900 square feet
lengthInMetres | 1 | length | 1 metre
lengthInFeet | 30 | length | 30 feet
screen_size_in | 13.3 | screen size | 13.3 inches
dimensions_cm | 10 x 20 x 5 | dimensions | 10 x 20 x 5 cm
duration_min | 45 | duration | 45 minutes
warranty_months | 24 | warranty | 24 months
warranty_months | 1 | warranty | 1 month
Age (yrs) | 7 | Age | 7 years
discount_pct | 15 | discount | 15%
Discount% | 5-10 | Discount | 5-10%
temp_c | -4 | temp | -4 °C
temp_min_f | -10 to -2 | temp min | -10 to -2 °F
top_speed_kmh | 180 | top speed | 180 km/h
Wind (m/s) | 4 | Wind | 4 m/s
download_mbps | 300 | download | 300 Mbps
rent_eur_per_month | 900 | rent | €900 per month
Rent (EUR/month) | 900 | Rent | €900 per month
price_per_night_usd | 90 | price per night | $90
revenue_usd_m | 4.5 | revenue | $4.5 million
Revenue ($M) | 10-20 | Revenue | $10-20 million
budget_keur | 45 | budget | €45 thousand
Population (in millions) | 3.2 | Population | 3.2 million
storageGb | 512 | storage | 512 GB
battery_mah | 5000 | battery | 5000 mAh
capacity_mw | 600 | capacity | 600 MW
torque_nm | 250 | torque | 250 Nm
wavelength_nm | 532 | wavelength | 532 nm
protein_g | 12 | protein | 12 g
energy_kcal | 250 | energy | 250 kcal
Glucose (mg/dL) | 90 | Glucose | 90 mg/dL
"""
ROWS = [line.split(" | ") for line in READ.strip().splitlines()]
NO_UNIT = """vitamin_c plan_b checked_in price_min built_in number_of_days kg EUR (kg) in_kg model_year price_per_kg
price_per_square_metre price_m2 sick_days opening_hours games_won first_try Item(s) Price(min) Revenue(M) air_miles
distance_light_years torque_lb_ft rate_eur_usd time_5_km cost_per_passenger_km is_in_usd angle_degrees temp_degrees
population_k size_s version_php Salary(month) max_hp_bonus price_eur_m""".split()  # noqa: SIM905


@pytest.mark.parametrize(("header", "value", "label", "worded"), ROWS)
def test_a_unit_moves_to_its_number_and_passes_the_check(header, value, label, worded):
    fact = Triple("Aster", header, value)
    assert with_unit(fact) == ("Aster", label, worded)
    assert worded in plain_sentence(fact)
    assert check_text([fact], f"Aster comes to {worded}, in all.", strict=True).count == 0


def test_what_is_not_surely_a_unit_stays():
    facts = [Triple("Aster", header, "12") for header in NO_UNIT]
    facts += [Triple("Aster", "weight_kg", value) for value in ("heavy", "n/a", "-")]
    facts += [Triple("Aster", "Active (years)", "1990-1995")]
    assert [with_unit(fact) for fact in facts if with_unit(fact) != fact] == []


@pytest.mark.parametrize("value", ["14 kg", "14 lb"])
def test_a_value_keeps_a_unit_of_its_own(value):
    assert with_unit(Triple("Aster", "weight_kg", value)) == ("Aster", "weight", value)


def test_a_header_with_a_template_stays():
    fact = Triple("Aarhus", "elevationAboveTheSeaLevel_(in_metres)", "25")
    assert plain_sentence(fact) == "Aarhus is 25 metres above sea level."
    own = {"weight kg": ("<subject> tips the scale at <object> kilos",)}
    assert plain_sentence(Triple("Aster", "weight_kg", "14"), own) == "Aster tips the scale at 14 kilos."


@pytest.mark.parametrize(
    ("header", "wrong"),
    [
        ("weight_kg", "14 lb"),
        ("weight_kg", "14 litres"),
        ("price_eur", "$14"),
        ("Price (EUR)", "14 GBP"),
        ("area_sqm", "14 square feet"),
        ("temp_c", "14 °F"),
        ("warranty_months", "14 years"),
        ("rent_eur_per_month", "€14 per week"),
        ("revenue_usd_m", "$14 billion"),
        ("revenue_usd_m", "€14 million"),
        ("top_speed_kmh", "14 mph"),
    ],
)
def test_a_changed_unit_is_found(header, wrong):
    assert check_text([Triple("Aster", header, "14")], f"Aster comes to {wrong}.").missing == ("14",)


def test_only_a_format_that_asks_for_them_shows_units():
    facts, old, new = [Triple("Aster", "weight_kg", "14")], InputFormat(), InputFormat(header_units=True)
    assert (old.source(facts), new.source(facts)) == ("| Aster :: weight kg => 14", "| Aster :: weight => 14 kg")
    assert "header_units" not in old.to_json()
    assert [InputFormat.from_json(form.to_json()) for form in (old, new)] == [old, new]
    assert old.differences(new) == new.differences(old) == ["header_units"]
