manifest_version: "1"
id: "com.example.test"
name: "Test"
version: "1.0.0"
description: "A module for one case."
authors: ["Example"]
license: "MIT"
requires_protocol: "^4.0.0"
requires_format: "^3.0"
requires_conformance: "verifier"
ui:
  a0: &a0 [x, x]
  a1: &a1 [*a0, *a0, *a0, *a0, *a0, *a0, *a0, *a0]
  a2: &a2 [*a1, *a1, *a1, *a1, *a1, *a1, *a1, *a1]
  a3: &a3 [*a2, *a2, *a2, *a2, *a2, *a2, *a2, *a2]
  a4: &a4 [*a3, *a3, *a3, *a3, *a3, *a3, *a3, *a3]
  a5: &a5 [*a4, *a4, *a4, *a4, *a4, *a4, *a4, *a4]
  a6: &a6 [*a5, *a5, *a5, *a5, *a5, *a5, *a5, *a5]
  a7: &a7 [*a6, *a6, *a6, *a6, *a6, *a6, *a6, *a6]
  a8: &a8 [*a7, *a7, *a7, *a7, *a7, *a7, *a7, *a7]
  a9: &a9 [*a8, *a8, *a8, *a8, *a8, *a8, *a8, *a8]
  a10: &a10 [*a9, *a9, *a9, *a9, *a9, *a9, *a9, *a9]
  a11: &a11 [*a10, *a10, *a10, *a10, *a10, *a10, *a10, *a10]
  a12: &a12 [*a11, *a11, *a11, *a11, *a11, *a11, *a11, *a11]
