// Kernels for the tests of the prelude.

// A Map is x -> scale*x + shift. Composing them is associative, and shows any mistake of order.
struct Map {
  u32 scale, shift;
};
INLINE Map then(Map f, Map g) { return {g.scale * f.scale, g.scale * f.shift + g.shift}; }
#define THEN [](Map f, Map g) { return then(f, g); }

extern "C" __global__ void test_look_back(const gpu::Tile<Map> *tiles, i64 tile, Map *total) {
  if (threadIdx.x >= 32) return;
  Map before = gpu::look_back(tiles, tile, *total, Map{1, 0}, THEN);
  if (threadIdx.x == 0) *total = before;
}

extern "C" __global__ void test_scan(Map *maps, i64 n, Map *result, ptr state) {
  Map total = {3, 5};
  auto terms = [&](i64 i, Map &own) { return own = then(own, maps[i]), true; };
  auto body = [&](i64 i, Map &own) { return maps[i] = own = then(own, maps[i]), true; };
  if (gpu::scan<1>(n, n, state, total, Map{1, 0}, THEN, terms, body)) *result = total;
}

extern "C" __global__ void test_fold(Map *maps, i64 n, Map *result, ptr state) {
  Map total = {3, 5};
  auto body = [&](i64 i, Map &own) { return own = then(own, maps[i]), true; };
  if (gpu::fold_in_order(n, state, total, Map{1, 0}, THEN, body)) *result = total;
}

// Adds term i to bin i % count, whole and as a byte. The room holds 4 bins.
extern "C" __global__ void test_bins(ptr wide, ptr narrow, i64 count, const i64 *terms, i64 n) {
  __shared__ __align__(8) i64 wide_room[4];
  __shared__ __align__(8) u8 narrow_room[4];
  const gpu::Bins<i64, gpu::Sum> wide_bins(wide_room, wide, 8 * count, 0);
  const gpu::Bins<u8, gpu::Sum> narrow_bins(narrow_room, narrow, count, 0);
  gpu::each(gpu::Team(1), n, [&](i64 i) {
    wide_bins.fold(i % count * 8, terms[i]);
    narrow_bins.fold(i % count, (u8)terms[i]);
    return true;
  });
  wide_bins.merge();
  narrow_bins.merge();
}
