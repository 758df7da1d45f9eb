- id: firstapply
  name: FirstApply
  description: Reviews the changed Terraform files, with their folders and local modules as context.
  entry: firstapply review
  language: python
  files: &terraform '(^|/)[^./][^/]*\.(tf|tofu|tfvars)(\.json)?$'
  require_serial: true

- id: firstapply-all
  name: FirstApply (whole repository)
  description: Reviews the whole repository whenever a Terraform file changes.
  entry: firstapply review .
  language: python
  files: *terraform
  pass_filenames: false
