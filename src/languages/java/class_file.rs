//! Reads which methods a Java class file calls, and rewrites calls so that they go to static methods instead.
//!
//! Every instruction keeps its length and its effect on the stack, so the tables of jumps, lines and types stay right.
//! Chapters 4 and 6 of the Java Virtual Machine Specification describe the format.

use std::ops::Range;

// The tags of constants.
const TEXT: u8 = 1;
const CLASS: u8 = 7;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;

// What a method handle, such as `System::nanoTime`, does.
const CALLS_VIRTUAL: u8 = 5;
const CALLS_STATIC: u8 = 6;
const CONSTRUCTS: u8 = 8;

// Instructions.
const NOP: u8 = 0x00;
const DUP: u8 = 0x59;
const INVOKE_VIRTUAL: u8 = 0xb6;
const INVOKE_SPECIAL: u8 = 0xb7;
const INVOKE_STATIC: u8 = 0xb8;
const NEW: u8 = 0xbb;

/// A method as class files name it, such as `java/lang/Thread`, `sleep` and `(J)V`.
#[derive(Clone, PartialEq)]
pub struct Method {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

impl Method {
    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }
}

pub struct ClassFile<'a> {
    bytes: &'a [u8],
    /// Where each constant starts, by its number. A number that is not in use has 0.
    constants: Vec<usize>,
    constants_end: usize,
    /// Where the instructions of each method are.
    bodies: Vec<Range<usize>>,
    pub defined: Vec<Method>,
}

impl<'a> ClassFile<'a> {
    /// `None` if `bytes` are not in a format that we know.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (mut constants, mut at) = (vec![0], 10);
        while constants.len() < number(bytes, 8, 2)? {
            constants.push(at);
            at += match *bytes.get(at)? {
                TEXT => 3 + number(bytes, at + 1, 2)?,
                CLASS | 8 | 16 | 19 | 20 => 3,
                METHOD_HANDLE => 4,
                3 | 4 | 9..=12 | 17 | 18 => 5,
                // A `long` or a `double` takes two entries of the constant pool.
                5 | 6 => {
                    constants.push(0);
                    9
                }
                _ => return None,
            };
        }
        let mut file = Self { bytes, constants, constants_end: at, bodies: Vec::new(), defined: Vec::new() };
        let class = file.text(file.field(file.constant_at(at + 2)?, 0)?)?;
        at += 8 + 2 * number(bytes, at + 6, 2)?;
        // The fields and then the methods, which are laid out alike.
        for _ in 0..2 {
            let count = number(bytes, at, 2)?;
            at += 2;
            for _ in 0..count {
                at = file.read_member(&class, at)?;
            }
        }
        Some(file)
    }

    /// Notes the field or method at `start` if it has instructions, and returns where it ends.
    fn read_member(&mut self, class: &str, start: usize) -> Option<usize> {
        let mut at = start + 8;
        for _ in 0..number(self.bytes, start + 6, 2)? {
            if self.text(self.constant_at(at)?)? == "Code" {
                let (name, descriptor) = (self.constant_at(start + 2)?, self.constant_at(start + 4)?);
                self.defined.push(Method {
                    class: class.into(),
                    name: self.text(name)?,
                    descriptor: self.text(descriptor)?,
                });
                self.bodies.push(at + 14..at + 14 + number(self.bytes, at + 10, 4)?);
            }
            at += 6 + number(self.bytes, at + 2, 4)?;
        }
        Some(at)
    }

    /// Where the constant starts whose number stands at `at`.
    fn constant_at(&self, at: usize) -> Option<usize> {
        self.constants.get(number(self.bytes, at, 2)?).copied()
    }

    /// The first or the second constant to which `constant` refers.
    fn field(&self, constant: usize, which: usize) -> Option<usize> {
        self.constant_at(constant + 1 + 2 * which)
    }

    fn text(&self, constant: usize) -> Option<String> {
        let bytes = self.bytes.get(constant + 3..constant + 3 + number(self.bytes, constant + 1, 2)?)?;
        Some(String::from_utf8_lossy(bytes).into_owned())
    }

    fn method(&self, constant: usize) -> Option<Method> {
        if ![METHOD, INTERFACE_METHOD].contains(self.bytes.get(constant)?) {
            return None;
        }
        let (class, named) = (self.field(constant, 0)?, self.field(constant, 1)?);
        let text = |of, which| self.text(self.field(of, which)?);
        Some(Method { class: text(class, 0)?, name: text(named, 0)?, descriptor: text(named, 1)? })
    }

    pub fn called(&self) -> impl Iterator<Item = Method> {
        self.constants.iter().filter_map(|&constant| self.method(constant))
    }

    /// A copy of the file in which each call goes to the static method that `replacement` returns for it. The second
    /// argument of `replacement` says whether the call has a receiver, which then becomes the static method's first
    /// argument. A constructor's replacement returns the new object.
    pub fn redirected(&self, replacement: impl Fn(&Method, bool) -> Option<Method>) -> Option<Vec<u8>> {
        let (mut bytes, mut added) = (self.bytes.to_vec(), Added::after(self.constants.len()));
        // Replaces the instruction or handle at `at`, which is one byte and a method's number.
        let mut redirect = |bytes: &mut [u8], at: usize, has_receiver: bool, first: u8| -> Option<()> {
            let to = replacement(&self.method(self.constant_at(at + 1)?)?, has_receiver)?;
            let [high, low] = added.method(to)?;
            bytes[at..at + 3].copy_from_slice(&[first, high, low]);
            Some(())
        };
        for &handle in self.constants.iter().filter(|&&constant| self.bytes[constant] == METHOD_HANDLE) {
            if let kind @ (CALLS_VIRTUAL | CALLS_STATIC | CONSTRUCTS) = self.bytes[handle + 1] {
                redirect(&mut bytes, handle + 1, kind == CALLS_VIRTUAL, CALLS_STATIC);
            }
        }
        for body in &self.bodies {
            // The position of each `new` whose constructor has not been called yet. A `new` with a jump among its
            // arguments cannot be removed, since the `StackMapTable` refers to it.
            let (mut unfinished, mut at) = (Vec::<Option<usize>>::new(), body.start);
            while at < body.end {
                match *self.bytes.get(at)? {
                    NEW => unfinished.push((self.bytes.get(at + 3) == Some(&DUP)).then_some(at)),
                    0x99..=0xab | 0xc6..=0xc9 => unfinished.fill(None),
                    INVOKE_SPECIAL if self.method(self.constant_at(at + 1)?)?.is_constructor() => {
                        if let Some(Some(new)) = unfinished.pop()
                            && redirect(&mut bytes, at, false, INVOKE_STATIC).is_some()
                        {
                            bytes[new..new + 4].fill(NOP);
                        }
                    }
                    call @ (INVOKE_VIRTUAL | INVOKE_STATIC) => {
                        redirect(&mut bytes, at, call == INVOKE_VIRTUAL, INVOKE_STATIC);
                    }
                    _ => {}
                }
                at += instruction_length(self.bytes.get(body.clone())?, at - body.start)?;
            }
        }
        bytes[8..10].copy_from_slice(&u16::try_from(added.next).ok()?.to_be_bytes());
        bytes.splice(self.constants_end..self.constants_end, added.bytes);
        Some(bytes)
    }
}

/// Constants that follow a file's own.
struct Added {
    bytes: Vec<u8>,
    next: usize,
    methods: Vec<(Method, [u8; 2])>,
}

impl Added {
    fn after(count: usize) -> Self {
        Self { bytes: Vec::new(), next: count, methods: Vec::new() }
    }

    /// Adds a constant, and returns its number.
    fn constant(&mut self, tag: u8, parts: &[&[u8]]) -> Option<[u8; 2]> {
        self.bytes.push(tag);
        self.bytes.extend(parts.concat());
        self.next += 1;
        u16::try_from(self.next - 1).ok().map(u16::to_be_bytes)
    }

    fn text(&mut self, text: &str) -> Option<[u8; 2]> {
        self.constant(TEXT, &[&u16::try_from(text.len()).ok()?.to_be_bytes(), text.as_bytes()])
    }

    fn method(&mut self, method: Method) -> Option<[u8; 2]> {
        if let Some((_, known)) = self.methods.iter().find(|(other, _)| *other == method) {
            return Some(*known);
        }
        let (class, name, descriptor) =
            (self.text(&method.class)?, self.text(&method.name)?, self.text(&method.descriptor)?);
        let (class, named) = (self.constant(CLASS, &[&class])?, self.constant(NAME_AND_TYPE, &[&name, &descriptor])?);
        let added = self.constant(METHOD, &[&class, &named])?;
        self.methods.push((method, added));
        Some(added)
    }
}

/// The unsigned number of `size` bytes at `at`.
fn number(bytes: &[u8], at: usize, size: usize) -> Option<usize> {
    Some(bytes.get(at..at + size)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

fn instruction_length(code: &[u8], at: usize) -> Option<usize> {
    const TABLE_SWITCH: u8 = 0xaa;
    const LOOKUP_SWITCH: u8 = 0xab;
    const WIDE: u8 = 0xc4;
    const INCREMENT: u8 = 0x84;
    // A switch's table starts at a multiple of four bytes.
    let table = (at + 1).next_multiple_of(4);
    Some(match *code.get(at)? {
        TABLE_SWITCH => {
            let (lowest, highest) = (number(code, table + 4, 4)? as u32, number(code, table + 8, 4)? as u32);
            table - at + 16 + 4 * highest.wrapping_sub(lowest) as usize
        }
        LOOKUP_SWITCH => table - at + 8 + 8 * number(code, table + 4, 4)?,
        WIDE if code.get(at + 1) == Some(&INCREMENT) => 6,
        0xb9 | 0xba | 0xc8 | 0xc9 => 5,
        WIDE | 0xc5 => 4,
        0x11 | 0x13 | 0x14 | INCREMENT | 0x99..=0xa8 | 0xb2..=0xb8 | NEW | 0xbd | 0xc0 | 0xc1 | 0xc6 | 0xc7 => 3,
        0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc => 2,
        _ => 1,
    })
}
