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
ui: {size: !pixels 3}
