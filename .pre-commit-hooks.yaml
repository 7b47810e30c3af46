- id: uwmd-verify
  name: Verify changed deals
  description: Runs every check on the deals and packages that a commit changes.
  entry: uwmd verify --format short
  language: system
  files: (?i)\.(uwx\.md|uw\.md|uwpkg\.zip)$
  # uwmd spreads the files over the cores itself.
  require_serial: true

- id: uwmd-verify-all
  name: Verify all deals
  description: Runs every check on every deal when one changes, or a file that bears on one.
  entry: uwmd verify --format short .
  language: system
  files: (?i)\.(uwx\.md|uw\.md|uwpart\.md|uwpkg\.zip|(signature|receipt|uw\.institution)\.json)$
  pass_filenames: false
