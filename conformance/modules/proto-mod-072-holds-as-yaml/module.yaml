signature: {"scheme": "uwmd-keystore", "alg": "ed25519", "kid": "author", "sig": "SRHmR2GAmSwnc-eHaFr5cNvc_5vYZwFFMyiUpAUiai-mgtsK3OzVujyRie-7q0w_-gS92FWEBuMhHFCXngbyAw", "signed_at": "2026-11-02T09:00:00Z", "identity": "modules@example.com"}
calculations: [{"id": "two", "label": "two", "formula": "1 + 1", "deterministic": true}]
requires_conformance: "verifier"
requires_format: "^3.0"
requires_protocol: "^4.0.0"
license: "MIT"
authors: ["Example"]
description: "A module for one case."
version: "1.0.0"
name: "Test"
id: "com.example.test"
manifest_version: "1"
