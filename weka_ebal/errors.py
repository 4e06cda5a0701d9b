"""The errors that users see. Each message names the cause and the remedy."""


class WekaEbalError(Exception):
    """The base of every error that this package raises on purpose."""

    exit_status = 1


class InputError(WekaEbalError, ValueError):
    """The data, a pool or an option cannot be used as given."""

    exit_status = 2


class LearnerError(InputError):
    """A Weka classifier could not learn from, or predict, these rows."""


class JavaError(WekaEbalError, RuntimeError):
    """Java or Weka could not be started."""


class HeapError(JavaError):
    """Java ran out of memory."""


class DownloadError(WekaEbalError):
    """A dataset or Weka's jar could not be fetched intact."""


class StorageError(WekaEbalError):
    """A result could not be written or read back."""


class ClusterError(WekaEbalError):
    """The Dask scheduler or its workers cannot be used."""
