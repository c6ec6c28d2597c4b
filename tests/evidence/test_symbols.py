"""Anchors by name. In each sample, the lines that the name stands for begin with `|`."""

import pytest

from carnet.errors import BadAnchor
from carnet.evidence.anchors import anchor

SAMPLES = {
    "db.py::Pool.close": '''
 NOTE = r"""def close(): \\""" """
 class Pool:
|    @retry(
|        times=3)
|    async def close(self,
|    ):
|        text = """
|flush left
|"""
|# a comment
|        return text
     def open(self): ...
 def close(): ...''',
    "db.py::LIMITS": """
|LIMITS: dict[str, int] = {
|    "a": 1,
|}
 def use():
     LIMITS = 2""",
    "db.py::get": """
 @overload
 def get(a: int): ...
|def get(a):
|    return a""",
    "auth.ts::refreshToken": """
 import { refreshToken as old } from "./old"
|export const refreshToken = async <T,>(
|  token: Token,
|): Promise<{ a: T }> => {
|  return `${pick({ a: "}" })}`.replace(/[{]/, "")
|}
 refreshToken(x)""",
    "auth.ts::Api.get": """
 export class Api<T> extends Base {
   private size = 3
   get(a: string): void
|  @Cached({ ttl: 3 })
|  get(a: unknown) {
|    if (a) { this.get(a) }
|  }
 }""",
    "App.tsx::onSave": """
 export default function App() {
   const title = <p>Don't see http://x.y {count}</p>
|  const onSave = useCallback(() => {
|    save(<b>it's</b>)
|  }, [])
   return <a href="x"><br/></a>
 }""",
    "old.js::Pool.close": """
|Pool.prototype.close = function () {
|  return 1;
|};
 module.exports = { Pool };""",
    "api.js::api.load": """
 const api = {
   save() {},
|  load: async () => {
|  },
 }""",
    "Pool.java::Pool.close": """
 public class Pool<T> {
   private final List<T> all = new ArrayList<>() {{ close(); }};
|  @SuppressWarnings({"a", "b"})
|  public <R> Map<R, T> close(int a) throws IOException {
|    return "}";
|  }
 }""",
    "Pool.java::Pool": """
|class Pool {
|  Pool() {}
|}""",
    "C#/Pool.cs::Pool.Size": """
 namespace Shop.Db {
   public class Pool {
|    [Json("[size]")]
|    public int Size { get; set; } = 3;
     public void Close() => Size = 0;
   }
 }""",
    "pool.cpp::Pool::close": """
 namespace db {
 class Pool {
  public:
   void close();
 };
|template <typename T = int>
|void Pool::close() const {
|  if (open) { close(); }
|}
 }""",
    "pool.c::pool_open": """
 struct pool *pool_open(void);
|static struct pool *
|pool_open(void)
|{
|#ifdef A
|    if (a) {
|#else
|    if (b) {
|#endif
|    }
|}
 int after;""",
    "pool.h::MAX": """
|#define MAX(a, b) \\
|    ((a) > (b))
 int after;""",
    "pool.h::pool_t": """
|typedef struct {
|    int size;
|} pool_t;""",
    "pool.go::(*Pool).Close": """
 func (c *Conn) Close() {}
|func (p *Pool[T]) Close() (err error) {
|    return `}`
|}""",
    "pool.go::Limit": """
 const (
     Size = 1
|    Limit = 2
 )""",
    "pool.rs::Pool::close": """
 impl<'a, T> Closer for Pool<'a, T> where T: Send {
     /// Closes.
|    #[inline]
|    pub(crate) const fn close(&'a self) -> Result<(), E> {
|        '}'
|    }
 }""",
    "pool.rs::Pool": """
|#[derive(Debug)]
|pub struct Pool { size: u8 }
 impl Pool {}""",
    "Pool.php::Pool::close": """
 <?php
 final class Pool {
|    #[Pure]
|    public static function close(): void {
|        echo <<< EOT
|        it's }
|        EOT;
|    }
 }""",
    "pool.rb::Pool#closed?": """
 class Pool
|  def closed?
|    true
|  rescue Error
|    false
|  end
 end""",
    "Pool.kt::Pool.close": """
 class Pool(val size: Int) {
|    @Synchronized
|    fun close(): Int =
|        size
|            .dec()
     val open = true
 }""",
    "Pool.swift::Pool.close": """
 extension Pool {
|    public class func close() {
|    }
 }""",
    "run.sh::clean-up": """
|clean-up() {
|  case $1 in
|    a) echo "}" ;;
|  esac
|}
 clean-up""",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("spec", SAMPLES)
def test_a_name_anchors_the_lines_that_define_it(plain, spec, line_end):
    path, lines = spec.partition("::")[0], SAMPLES[spec].split("\n")[1:]
    plain.write(path, "".join(line[1:] + line_end for line in lines))
    marked = [number for number, line in enumerate(lines, 1) if line.startswith("|")]
    assert (
        anchor(plain.tree, spec, []).anchor
        == anchor(plain.tree, f"{path}:{marked[0]}-{marked[-1]}", []).anchor
    )


@pytest.mark.parametrize(
    ("name", "candidates"),
    [
        ("close", {"A.java::A.close:2-2": 2, "A.java::A.close:3-3": 3, "A.java::B.close": 6}),
        ("B.flsh", {"A.java::B.flush": 7}),
    ],
)
def test_an_ambiguous_or_missing_name_gets_candidates_that_can_be_pasted_back(plain, name, candidates):
    first = "class A {\n void close() {}\n void close(int a) {}\n}\n"
    plain.write(
        "A.java",
        first + "class B {\n void close() {}\n void flush() {}\n}",
    )
    with pytest.raises(BadAnchor) as error:
        anchor(plain.tree, f"A.java::{name}", [])
    offered = str(error.value).partition("choose from ")[2].split(", ")
    assert {spec: anchor(plain.tree, spec, []).anchor.start for spec in offered} == candidates


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("a.toml", "name = 1", "kind of file"),
        ("a.js", "var name;" * 2000, "too long"),
        ("a.py", "", "does not define"),
        ("a.js", "({[" * 3000, "does not define"),
        ("a.go", "func () () {\n)]}@", "does not define"),
        ("a.rs", "impl", "does not define"),
    ],
)
def test_a_file_without_the_name_says_why(plain, path, text, cause):
    plain.write(path, text)
    with pytest.raises(BadAnchor, match=cause):
        anchor(plain.tree, f"{path}::name", [])
