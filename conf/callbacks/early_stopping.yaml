early_stopping:
  _target_: pytorch_lightning.callbacks.EarlyStopping
  monitor: dev_las
  mode: max
  patience: 3
  check_on_train_epoch_end: true
  strict: false # a fine-tuning step has no dev set
