# Lightning callbacks for every training of a parser. Add one with +callbacks.NAME._target_=my.Callback.
{}
