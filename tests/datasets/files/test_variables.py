""".npz files, and .mat files of both layouts."""

import struct
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from scipy import sparse

from hdarepro.datasets.files.mat import read_mat
from hdarepro.errors import InputError
from tests.datasets.reading import load

X = np.array([[0.5, 0], [0, -4], [250, 3]])
Y = np.array([2, -1, 2])


def cell(*items):
    array = np.empty((len(items), 1), dtype=object)
    for index, item in enumerate(items):
        array[index, 0] = item
    return array


def put(group, name, value):
    """Store a value as MATLAB does under -v7.3."""
    kind = "double"
    if isinstance(value, dict):
        node, kind = group.create_group(name), "struct"
        for field, item in value.items():
            put(node, field, item)
    elif sparse.issparse(value):
        node, matrix = group.create_group(name), sparse.csc_array(value)
        node.attrs["MATLAB_sparse"] = np.uint64(matrix.shape[0])
        node["jc"] = matrix.indptr.astype(np.uint64)
        if matrix.nnz:
            node["data"], node["ir"] = matrix.data, matrix.indices.astype(np.uint64)
    elif (array := np.atleast_2d(value)).size == 0:
        node = group.create_dataset(name, data=np.uint64(array.shape))
        node.attrs["MATLAB_empty"] = np.uint8(1)
    elif array.dtype.kind == "O":
        kind, store = "cell", group.file.require_group("#refs#")
        references = [put(store, str(len(store)), item).ref for item in array.flat]
        node = group.create_dataset(name, array.T.shape, h5py.ref_dtype)
        node[...] = np.reshape(references, array.shape).T
    elif array.dtype.kind == "U":
        width = max(map(len, array.flat))
        codes = np.uint16([[ord(letter) for letter in row.ljust(width)] for row in array.flat])
        node, kind = group.create_dataset(name, data=codes.T), "char"
    else:
        node = group.create_dataset(name, data=array.T)
    node.attrs["MATLAB_class"] = np.bytes_(kind)
    return node


def save(folder, layout, variables):
    path = folder / ("lab.npz" if layout == "npz" else "lab.mat")
    if layout == "npz":
        np.savez(path, **variables)
    elif layout == "v5":
        scipy.io.savemat(path, variables)
    else:
        with h5py.File(path, "w", userblock_size=512) as file:
            for name, value in variables.items():
                put(file, name, value)
        with path.open("r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    return path


any_layout = pytest.mark.parametrize("layout", ["npz", "v5", "v7.3"])
matlab_layouts = pytest.mark.parametrize("layout", ["v5", "v7.3"])

SAME = {
    "usual-names": ({"fts": X, "Labels": Y, "other": X + 1, "weights": Y + 1}, {}),
    "given-names": ({"X": X + 1, "y": Y + 1, "a": X, "b": Y}, {"x": "a", "y": "b"}),
    "one-name": ({"a": X, "b": Y, "c": Y + 1}, {"y": "b"}),
    "shapes": ({"a": X, "b": Y, "seed": 7, "classes": np.arange(5), "w": np.eye(4)}, {}),
    "columns": ({"X": X.T, "y": Y[:, None]}, {}),
    "float-labels": ({"X": X.astype(np.float32), "y": Y.astype(float)}, {}),
    "text-labels": ({"X": X, "y": np.array(["2", "-1", "2.0"])}, {}),
    "ignored": ({"X": np.c_[[1, 2, 3], X, [np.nan] * 3], "y": Y}, {"ignore": [1, 4]}),
    "singleton-dimensions": ({"X": X[:, None, :], "y": Y[None, None, :]}, {}),
    "label-column": ({"table": np.c_[X[:, 0], Y, X[:, 1]]}, {"label": 2}),
    "label-row": ({"X": np.c_[X, Y].T, "seed": 7}, {"label": 3, "samples": "columns"}),
    "ranges": ({"X": np.r_[X, X + 1], "y": np.r_[Y, Y + 1]}, {"rows": [1, 3]}),
    "by-a-variable": (
        {"X": np.r_[X + 1, X], "y": np.r_[Y + 1, Y], "site": np.repeat([4, 7], 3)},
        {"where": {"site": 7}},
    ),
    "by-a-column": (
        {"X": np.c_[np.repeat([4, 7], 3), np.r_[X + 1, X]], "y": np.r_[Y + 1, Y]},
        {"where": {1: 7}},
    ),
}


@any_layout
@pytest.mark.parametrize(("variables", "keys"), SAME.values(), ids=SAME)
def test_finds_features_and_labels(tmp_path, layout, variables, keys):
    domain = load(save(tmp_path, layout, variables), **keys)
    assert_array_equal(domain.X, X, strict=True)
    assert_array_equal(domain.y, Y, strict=True)
    assert domain.X.flags.c_contiguous


REFUSED = {
    "two-matrices": ({"a": X, "b": X.T, "y": Y}, {}, r"`x` and `y`.*'a' \(3 x 2\), 'b' \(2 x 3\)"),
    "two-vectors": ({"X": X, "y": Y, "labels": Y}, {}, "set `x` and `y`"),
    "nothing": ({}, {}, "holds nothing"),
    "no-labels": ({"X": X}, {}, "set `label` .* `label_file`"),
    "file-as-y": ({"X": X}, {"y": "labels.mat"}, "`label_file` if the labels are in another file"),
    "no-such-name": ({"X": X, "y": Y}, {"x": "Z"}, "no variable 'Z' for `x`; it holds 'X'"),
    "square": ({"X": X @ X.T, "y": Y}, {}, "'X' is square .* `samples`"),
    "wrong-side": ({"X": X, "y": Y}, {"samples": "columns"}, "3 labels for its columns"),
    "too-many-labels": ({"X": X, "y": np.ones(4)}, {}, "3 x 2, but there are 4 labels"),
    "one-hot": ({"X": X, "Y": np.eye(3)[:, :2]}, {}, "'Y' is 3 x 2.*one-hot"),
    "images": ({"X": np.ones((3, 2, 2)), "y": Y}, {}, "3 x 2 x 2, not a matrix"),
    "complex": ({"X": X * 1j, "y": Y}, {}, "'X' holds no real numbers"),
    "no-rows": ({"X": np.empty((0, 2)), "y": np.empty(0)}, {}, "'y'"),
    "inf": ({"X": np.where(X == -4, np.inf, X), "y": Y}, {"ignore": [1]}, "sample 2, column 2"),
    "nan-label": ({"X": X, "y": [1, np.nan, 2]}, {}, "'y', label 2 .* is missing"),
    "ignored-name": ({"X": X, "y": Y}, {"ignore": ["id"]}, "numbered 1 to 2"),
    "all-ignored": ({"X": X, "y": Y}, {"ignore": [1, 2]}, "no column of features"),
}


@any_layout
@pytest.mark.parametrize(("variables", "keys", "message"), REFUSED.values(), ids=REFUSED)
def test_refuses_with_the_cause(tmp_path, layout, variables, keys, message):
    with pytest.raises(InputError, match=rf"^[^\n]*lab\.(npz|mat).*{message}.*\Z"):
        load(save(tmp_path, layout, variables), **keys)


@any_layout
def test_samples_settles_a_square_matrix(tmp_path, layout):
    path = save(tmp_path, layout, {"X": X[:2], "y": Y[:2]})
    assert_array_equal(load(path, samples="rows").X, X[:2])
    assert_array_equal(load(path, samples="columns").X, X[:2].T)


@any_layout
def test_uint8_does_not_overflow(tmp_path, layout):
    domain = load(save(tmp_path, layout, {"X": np.uint8([[200, 255]]), "y": np.uint8([255])}))
    assert (domain.X**2).tolist() == [[40000, 65025]]
    assert (domain.y + 1).tolist() == [256]


@any_layout
def test_a_truncated_file_is_refused_wherever_it_ends(tmp_path, layout):
    path = save(tmp_path, layout, {"X": X, "y": Y})
    whole = path.read_bytes()
    for end in np.linspace(1, len(whole) - 1, 60, dtype=int):
        path.write_bytes(whole[:end])
        with pytest.raises(InputError, match=r"^[^\n]*lab\..*(cut short|it holds|set `label`).*\Z"):
            load(path)


@matlab_layouts
@pytest.mark.parametrize("y", [cell("cat", "bé", "cat"), np.array(["cat", "bé ", "cat"])])
def test_cell_and_char_labels(tmp_path, layout, y):
    assert load(save(tmp_path, layout, {"a": X, "b": y})).y.tolist() == ["cat", "bé", "cat"]


@matlab_layouts
@pytest.mark.parametrize(
    ("item", "message"),
    [
        ([], "label 2 .* is missing"),
        (np.nan, "label 2 .* is missing"),
        ([1, 2], "label 2 is not one"),
    ],
)
def test_a_bad_cell_says_where(tmp_path, layout, item, message):
    with pytest.raises(InputError, match=message):
        load(save(tmp_path, layout, {"X": X, "y": cell("cat", item, "dog")}))


@matlab_layouts
def test_fields_of_structs_have_dotted_names(tmp_path, layout):
    path = save(tmp_path, layout, {"a": {"X": X + 1, "y": Y}, "b": {"X": X, "y": Y}})
    assert_array_equal(load(path, x="b.X", y="b.y").X, X)
    with pytest.raises(InputError, match=r"'a\.X' \(3 x 2\)"):
        load(path)


@matlab_layouts
def test_a_cell_array_of_domains(tmp_path, layout):
    path = save(tmp_path, layout, {"X": cell(X[:2] + 1, X), "Y": cell(Y[:2], Y)})
    assert_array_equal(load(path, x="X{2}", y="Y{2}").X, X)
    with pytest.raises(InputError, match=r"set `x` and `y`.*'X\{1\}' \(2 x 2\)"):
        load(path)


@matlab_layouts
def test_a_cell_array_of_splits_is_no_rival_to_the_labels(tmp_path, layout):
    path = save(tmp_path, layout, {"a": X, "b": Y, "orders": cell(*[[3, 1, 2]] * 4)})
    assert_array_equal(load(path).y, Y)


@any_layout
@pytest.mark.parametrize("transposed", [False, True])
def test_one_hot_labels_become_their_columns_numbers(tmp_path, layout, transposed):
    hot = np.eye(2)[[1, 0, 1]]
    first = 0 if layout == "npz" else 1
    domain = load(save(tmp_path, layout, {"X": X, "Y": hot.T if transposed else hot}))
    assert domain.y.tolist() == [first + 1, first, first + 1]


@matlab_layouts
def test_read_mat_keeps_matlabs_shapes(tmp_path, layout):
    lists = cell(np.uint8([[1, 255]]), np.array([[3.0], [4.0]]), np.empty((0, 3))).T
    variables = read_mat(save(tmp_path, layout, {"train": {"source": lists, "name": "dslr"}}))
    assert list(variables) == ["train"]
    assert variables["train"]["name"].tolist() == ["dslr"]
    [[first, second, third]] = variables["train"]["source"]
    assert (first + 1).tolist() == [[2, 256]]
    assert second.tolist() == [[3], [4]]
    assert third.shape == (0, 3)


@matlab_layouts
def test_read_mat_gives_a_struct_array_as_dicts(tmp_path, layout):
    if layout == "v5":
        path = save(tmp_path, layout, {"s": np.array([[(1,), (2,)]], dtype=[("n", float)])})
    else:
        path = save(tmp_path, layout, {"s": {"n": cell(1, 2).T}})
        with h5py.File(path, "r+") as file:
            del file["s/n"].attrs["MATLAB_class"]
    assert [item["n"].item() for item in read_mat(path)["s"][0]] == [1, 2]


def test_v73_as_written_by_matlab():
    folder = Path(scipy.io.__file__).parent / "matlab/tests/data"
    if not folder.is_dir():
        pytest.skip("this build of SciPy has no sample files")
    row = read_mat(folder / "testhdf5_7.4_GLNX86.mat")["testdouble"]
    np.testing.assert_allclose(row, [np.arange(9) * np.pi / 4])


@matlab_layouts
def test_a_matlab_object_names_the_way_out(tmp_path, layout):
    """`weights` fits by shape, but the labels may be in the variable that cannot be read."""
    path = save(tmp_path, layout, {"X": X, "weights": Y})
    if layout == "v7.3":
        with h5py.File(path, "r+") as file:
            put(file, "kind", np.uint32([0xDD000000, 2, 1, 1, 1, 1]))
            file["kind"].attrs["MATLAB_object_decode"] = 3
    else:
        names = [struct.pack("<II8s", 1, len(n), n) for n in (b"kind", b"MCOS", b"string")]
        opaque = struct.pack("<4I", 6, 8, 17, 0) + b"".join(names) + struct.pack("<II", 14, 0)
        path.write_bytes(path.read_bytes() + struct.pack("<II", 14, len(opaque)) + opaque)
    with pytest.raises(InputError, match=r"'kind' \(a MATLAB object.*cellstr"):
        load(path)
    assert_array_equal(load(path, y="weights").y, Y)


@matlab_layouts
def test_a_sparse_matrix_too_large_to_make_dense(tmp_path, layout):
    huge = sparse.csc_array(([1.0], ([0], [0])), shape=(2_000_000_000, 3))
    with pytest.raises(InputError, match="3 x 2,000,000,000, above the limit of 500,000,000 "):
        load(save(tmp_path, layout, {"X": huge, "y": Y}))


def test_a_sparse_index_out_of_range_is_damage(tmp_path):
    path = save(tmp_path, "v7.3", {"X": sparse.csc_array(X), "y": Y})
    with h5py.File(path, "r+") as file:
        file["X/ir"][0] = 99
    with pytest.raises(InputError, match="damaged"):
        load(path)


def test_a_pickle_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    path = save(tmp_path, "npz", {"X": X, "y": np.array([Trap()] * 3), "other": Y})
    with pytest.raises(InputError, match=r"'y' is a pickle.*astype\(str\)"):
        load(path)
    assert_array_equal(load(path, y="other").y, Y)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_a_scipy_sparse_archive_is_one_matrix(tmp_path, form):
    sparse.save_npz(tmp_path / "lab.npz", form(X))
    np.save(tmp_path / "y.npy", Y)
    assert_array_equal(load(tmp_path / "lab.npz", label_file="y.npy").X, X)
    with pytest.raises(InputError, match="`label_file`"):
        load(tmp_path / "lab.npz")


def test_a_damaged_sparse_archive_is_refused(tmp_path):
    parts = {"format": "csr", "shape": [1, 2], "data": [1.0], "indices": [9], "indptr": [0, 1]}
    with pytest.raises(InputError, match="damaged"):
        load(save(tmp_path, "npz", parts), label=1)


@pytest.mark.parametrize("kind", ["mat", "npz", "memory"])
def test_a_very_wide_sparse_matrix_is_never_made_dense(tmp_path, domain, monkeypatch, kind):
    wide = sparse.csr_array(([1.0], ([0], [0])), shape=(3, 1_000_000))
    for form in sparse.csr_array, sparse.csc_array:
        monkeypatch.setattr(form, "toarray", lambda _: pytest.fail("it was made dense"))
    with pytest.raises(InputError, match="3 x 1,000,000, above the limit"):
        if kind == "mat":
            load(save(tmp_path, "v5", {"X": wide, "y": Y}))
        elif kind == "npz":
            sparse.save_npz(tmp_path / "lab.npz", wide)
            load(tmp_path / "lab.npz", label=1)
        else:
            domain((wide, Y))


def test_labels_found_by_shape_alone_are_named(tmp_path):
    assert "took 'b' for the labels" in load(save(tmp_path, "v5", {"a": X, "b": Y})).notes[0]
    assert load(save(tmp_path, "v5", {"Xt": X, "Yt": Y})).notes == ()
    with pytest.raises(InputError, match="set `x` and `y`"):
        load(save(tmp_path, "v5", {"X": X, "site": Y}), where={"site": 2})


def test_label_may_name_a_variable(tmp_path):
    path = save(tmp_path, "v5", {"X": X, "y": Y + 1, "kind": Y})
    assert_array_equal(load(path, label="kind").y, Y)


@pytest.mark.parametrize("keys", [{}, {"y": "truth"}, {"label": 1}], ids=str)
def test_an_image_with_a_map_of_labels_is_told_how_to_flatten(tmp_path, keys):
    truth = np.arange(12).reshape(4, 3) % 5
    cube = truth[:, :, None] + np.array([0.5, 0.25])
    with pytest.raises(InputError, match=r"X\.reshape\(-1, X\.shape\[2\]\) and y\.ravel\(\)"):
        load(save(tmp_path, "npz", {"X": cube, "truth" if keys else "y": truth}), **keys)
    flat = load(save(tmp_path, "npz", {"X": cube.reshape(-1, cube.shape[2]), "y": truth.ravel()}))
    assert_array_equal(flat.X[:, 0], flat.y + 0.5)


@any_layout
@given(data=st.data(), n=st.integers(1, 5), width=st.integers(1, 5), transposed=st.booleans())
def test_round_trip(tmp_path_factory, layout, data, n, width, transposed):
    numbers = st.just(0.0) | st.floats(-1e150, 1e150)
    features = data.draw(arrays(float, (n, width), elements=numbers))
    labels = data.draw(arrays(np.int64, n, elements=st.integers(-(2**62), 2**62)))
    stored = features.T if transposed else features
    if layout != "npz" and data.draw(st.booleans()):
        stored = sparse.csc_array(stored)
    path = save(tmp_path_factory.getbasetemp(), layout, {"X": stored, "y": labels})
    domain = load(path, samples="columns" if transposed else "rows", keep=range(1, width + 1))
    assert_array_equal(domain.X, features, strict=True)
    assert_array_equal(domain.y, labels, strict=True)


def test_a_benchmark_file_with_samples_in_columns(benchmarks):
    domain = load(benchmarks / "mnist-usps/MNIST_vs_USPS.mat", x="X_tar")
    assert domain.X.shape == (1800, 256)
    assert np.unique(domain.y).tolist() == list(range(1, 11))
