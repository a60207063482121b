"""A job object, with which Windows ends a program together with all that it has started."""

import ctypes
import subprocess
import sys

assert sys.platform == "win32"

from ctypes import wintypes  # noqa: E402

CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMIT_INFORMATION = 9
_SET_QUOTA_TERMINATE_AND_RESUME = 0x100 | 0x1 | 0x800

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """`JOBOBJECT_EXTENDED_LIMIT_INFORMATION`, of which only the flags are set."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class Job:
    """A process and its descendants. They end at `close`, or when our process ends in any way."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        """Take in a process that was made with `CREATE_SUSPENDED`, and let it run.

        It has had no chance to start a child outside the job.
        """
        self._handle = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        _kernel.SetInformationJobObject(
            self._handle, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        member = wintypes.HANDLE(
            _kernel.OpenProcess(_SET_QUOTA_TERMINATE_AND_RESUME, False, process.pid)
        )
        # If Windows refuses this, the program still plays, but its children may outlive it.
        _kernel.AssignProcessToJobObject(self._handle, member)
        ctypes.WinDLL("ntdll").NtResumeProcess(member)
        _kernel.CloseHandle(member)

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)
