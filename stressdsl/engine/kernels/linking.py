"""Has LLVM optimise each kernel once, as a whole.

By default numba optimises every function together with all that it calls, and makes machine code of it, so a
function five calls deep is optimised six times. Here an inner function is only tidied, and linked into its
kernel. Python cannot call it.
"""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _KernelCode(JITCodeLibrary):
    def _passes(self, level: int) -> Any:
        """A kernel's loops are short or in lanes already, so unrolling or vectorising them gains nothing."""
        options = llvm.create_pipeline_tuning_options(level)
        options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
        return llvm.create_pass_builder(self._codegen._tm, options)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes = self._passes(1)
                passes.getFunctionPassManager().run(function, passes)

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:  # it was linked in, and has no other caller
                function.linkage = llvm.Linkage.internal
        passes = self._passes(2)
        passes.getModulePassManager().run(self._final_module, passes)


class _InnerCode(_KernelCode):
    @property
    def codegen(self) -> Any:
        """Without machine code there is no address to store the function's Python environment at."""
        return SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class KernelCompiler(Compiler):
    """The `pipeline_class` for a function that Python calls."""

    code: type[_KernelCode] = _KernelCode

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = self.code(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class InnerCompiler(KernelCompiler):
    """The same for a function that only compiled code calls."""

    code = _InnerCode
