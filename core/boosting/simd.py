"""One instruction that Numba does not find by itself."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def add_pair(_: Any, cells: Any, cell: Any, residual: Any, cover: Any) -> Any:
    """Add (residual, cover) to pair `cell` of a contiguous float64 array, in one SIMD add."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pair_type = ir.VectorType(ir.DoubleType(), 2)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.gep(builder.bitcast(data, pair_type.as_pointer()), [arguments[1]])
        pair = ir.Constant(pair_type, ir.Undefined)
        for lane in range(2):
            pair = builder.insert_element(pair, arguments[2 + lane], ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(address, align=8), pair), address, align=8)

    return types.void(cells, types.intp, types.float64, types.float64), generate
