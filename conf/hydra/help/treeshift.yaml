app_name: treeshift ${hydra.job.config_name}
template: |
  Usage: ${hydra.help.app_name} [-m] [GROUP=OPTION ...] [KEY=VALUE ...]

    ${hydra.help.app_name} source=sample_en target=sample_ja experiment=debug
    ${hydra.help.app_name} -m target=ja,hi ga.population=5,10     one job for each combination

  --cfg job --resolve shows the values that a command would use. See docs/configuration.md.

  == Groups (choose a language with source or target) ==

  $APP_CONFIG_GROUPS
  == Keys ==

  $CONFIG
