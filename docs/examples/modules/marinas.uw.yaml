manifest_version: "1"
id: com.example.marinas
name: Marinas
version: 1.0.0
description: Slip counts, rent per slip and the tests that we hold a marina to.
authors: [Example Credit Policy]
license: MIT
requires_protocol: ^4.0.0
requires_format: ^3.0
requires_conformance: verifier
requires_profiles: [module]

declares_asset_classes:
  - id: com.example.marina
    display_name: Marina
    fallback: self_storage

sections:
  - id: marina_slips
    display_name: Slips
    required: true
    schema:
      type: object
      required: [total, leased, annual_rent]
      properties:
        total: &count { type: integer, minimum: 0 }
        leased: *count
        annual_rent: { type: number, minimum: 0 }
        market_rent_per_slip: { type: [number, "null"] }

calculations:
  - id: slip_occupancy
    label: Slip occupancy
    formula: marina_slips.leased / marina_slips.total
    unit: "%"
    deterministic: true
  - id: rent_per_slip
    label: Rent per leased slip
    formula: marina_slips.annual_rent / marina_slips.leased
    unit: $
    deterministic: true

validations:
  - code: MARINA-01
    severity: error
    message: more slips are leased than the marina has
    rule: slip_occupancy <= 1
  - code: MARINA-02
    severity: warning
    message: rent per slip is over 10% above the market
    rule: rent_per_slip <= marina_slips.market_rent_per_slip * 1.1
