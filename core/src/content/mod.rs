//! Reading what publishers send. The engine never calls this; the driver does, off its own thread.
