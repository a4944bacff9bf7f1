//! The `[map]` of a scene, and patches to its cells.

use phalanx::limits::{MAX_COORDINATE, MAX_GRID_SIDE};
use phalanx::{CellPatch, Command, MapDef, SurfaceDef};

use super::convert::{FromValue, is_coordinate};
use super::document::{Table, Value};
use super::{Action, Entry, Reader, entry, ground, moving_ai};
use crate::failure::{Failure, Result};

/// What each ASCII character of a map file stands for.
struct Legend {
    costs: [u8; 128],
    heights: [f32; 128],
    surfaces: [u8; 128],
}

impl Reader<'_> {
    pub(super) fn map_with_patches(&mut self, value: Value<'_>) -> Result<Vec<Entry>> {
        let mut table = value.table("[map]")?;
        let mut entries = vec![entry(&mut table, |table| self.map(table))?];
        entries.extend(table.each("patches", "a patch", |table| entry(table, |table| self.patch(table)))?);
        table.finish().map(|()| entries)
    }

    pub(super) fn map(&mut self, table: &mut Table<'_>) -> Result<Action> {
        let mut map = MapDef::default();
        table.set("origin", &mut map.origin)?;
        map.cell_size = table.value("cell_size").map_or(Ok(map.cell_size), |size| size.between(1.0, 100_000.0))?;
        map.max_slope = table.value("max_slope").map_or(Ok(map.max_slope), |slope| slope.between(0.0, 90.0))?;
        match table.need_one_of(&["size", "file", "text"])? {
            Some(file) if file.key != "size" => {
                table.one_of(&["file", "text", "costs"])?;
                self.read_file(file, &Legend::read(table.value("letters"))?, &mut map)?;
            }
            Some(size) => map.size = self.size(size)?,
            None => {}
        }
        read_cells(table, map.size, [&mut map.costs, &mut map.surfaces], &mut map.heights)?;
        map.surface_types = table.each("surface_types", "a surface type", ground::surface_def)?;
        self.has_surface_types |= !map.surface_types.is_empty();
        self.check_surfaces(table)?;
        Ok(Action::World(Command::SetMap(Some(map))))
    }

    pub(super) fn patch(&mut self, table: &mut Table<'_>) -> Result<Action> {
        let mut patch = CellPatch::default();
        if let Some(corner) = table.need_one_of(&["corner"])? {
            patch.corner = corner.pair_within(0, MAX_GRID_SIDE - 1)?;
        }
        if let Some(size) = table.need_one_of(&["size"])? {
            patch.size = self.size(size)?;
        }
        read_cells(table, patch.size, [&mut patch.costs, &mut patch.surfaces], &mut patch.heights)?;
        if let Some(see_through) = table.value("see_through") {
            table.one_of(&["see_through", "surfaces"])?;
            patch.surfaces = vec![see_through.to::<bool>()?.into(); (patch.size[0] * patch.size[1]) as usize];
            self.has_see_through = true;
            self.check_surfaces(table)?;
        }
        if patch.costs.is_empty() && patch.heights.is_empty() && patch.surfaces.is_empty() {
            table.need_one_of(&["costs", "heights", "surfaces"])?;
        }
        Ok(Action::World(Command::PatchCells(patch)))
    }

    /// A patch's `see_through` picks one of two types of surface that the reader gives every map, so it would wipe out
    /// the scene's own.
    fn check_surfaces(&self, table: &Table<'_>) -> Result<()> {
        if self.has_see_through && self.has_surface_types {
            let remedy = "put `see_through` on a surface type, and give the patch `surfaces`";
            return Err(
                table.error(format!("no patch may have `see_through` in a scene with `surface_types`: {remedy}"))
            );
        }
        Ok(())
    }

    pub(super) fn add_see_through_surface<'e>(&self, entries: impl Iterator<Item = &'e mut Entry>) {
        for entry in entries.filter(|_| self.has_see_through) {
            if let Action::World(Command::SetMap(Some(map))) = &mut entry.action {
                map.surface_types = vec![SurfaceDef::default(); 2];
                map.surface_types[1].see_through = true;
            }
        }
    }

    fn size(&mut self, value: Value<'_>) -> Result<[u32; 2]> {
        let size = value.pair_within(1, MAX_GRID_SIDE)?;
        self.reserve_cells(size).map(|()| size).map_err(|cause| value.error(cause))
    }

    fn read_file(&mut self, file: Value<'_>, legend: &Legend, map: &mut MapDef) -> Result<()> {
        let value = file.to::<String>()?;
        let grid = if file.key == "text" {
            moving_ai::parse("the map's text", &value)
        } else {
            let name = map_file_name(&value);
            self.map_files.push(name.clone());
            (self.open)(&name).and_then(|text| moving_ai::parse(&name, &text))
        };
        let grid = grid.map_err(|failure| match failure {
            Failure::BadInput(cause) => file.error(cause),
            other => other,
        })?;
        self.reserve_cells(grid.size).map_err(|cause| file.error(cause))?;
        map.size = grid.size;
        map.costs = grid.letters.iter().map(|&letter| legend.costs[usize::from(letter)]).collect();
        if legend.heights.iter().any(|&height| height != 0.0) {
            map.heights = grid.letters.iter().map(|&letter| legend.heights[usize::from(letter)]).collect();
        }
        if legend.surfaces.iter().any(|&surface| surface != 0) {
            map.surfaces = grid.letters.iter().map(|&letter| legend.surfaces[usize::from(letter)]).collect();
        }
        Ok(())
    }
}

/// Scenes travel between systems, and Windows takes either slash.
pub fn map_file_name(value: &str) -> String {
    value.replace('\\', "/")
}

impl Legend {
    fn read(letters: Option<Value<'_>>) -> Result<Self> {
        let mut legend = Self { costs: [0; 128], heights: [0.0; 128], surfaces: [0; 128] };
        b".GSgs".iter().for_each(|&open| legend.costs[usize::from(open)] = 1);
        let Some(letters) = letters else { return Ok(legend) };
        for value in letters.table("`letters`")?.values() {
            let &[letter @ b'!'..=b'~'] = value.key.as_bytes() else {
                return Err(value.error(format!("`{}` in `letters` must be one ASCII character", value.key)));
            };
            let mut table = value.table("a letter")?;
            legend.costs[usize::from(letter)] = table.get("cost")?.unwrap_or(1);
            legend.heights[usize::from(letter)] = table.get("height")?.map_or(0.0, |Height(height)| height);
            legend.surfaces[usize::from(letter)] = table.get("surface")?.unwrap_or(0);
            table.finish()?;
        }
        Ok(legend)
    }
}

#[derive(Clone, Copy)]
struct Height(f32);

impl FromValue for Height {
    fn from_value(value: Value<'_>) -> Result<Self> {
        let height = value.to().ok().filter(|&height| is_coordinate(height));
        height.map(Self).ok_or_else(|| value.must_be(format!("in numbers within ±{MAX_COORDINATE} cm")))
    }
}

fn read_cells(
    table: &mut Table<'_>,
    size: [u32; 2],
    [costs, surfaces]: [&mut Vec<u8>; 2],
    heights: &mut Vec<f32>,
) -> Result<()> {
    let [cost_rows, height_rows, surface_rows] =
        ["costs", "heights", "surfaces"].map(|key| table.value(key).filter(|_| size != [0, 0]));
    if let Some(rows) = cost_rows {
        *costs = cells(rows, size)?;
    }
    if let Some(rows) = surface_rows {
        *surfaces = cells(rows, size)?;
    }
    if let Some(rows) = height_rows {
        *heights = cells(rows, size)?.into_iter().map(|Height(height)| height).collect();
    }
    Ok(())
}

/// One value for all cells, or a list of rows.
fn cells<T: FromValue + Copy>(value: Value<'_>, size: [u32; 2]) -> Result<Vec<T>> {
    let [width, height] = size.map(|side| side as usize);
    if !value.data.is_array() {
        return Ok(vec![value.to()?; width * height]);
    }
    if value.items()?.len() != height {
        return Err(value.must_be(format!("one number, or {height} rows of {width}")));
    }
    let mut cells = Vec::new();
    for row in value.items()? {
        if row.data.as_array().is_none_or(|row| row.len() != width) {
            return Err(row.must_be(format!("a row of {width} numbers")));
        }
        cells.extend(row.list::<T>()?);
    }
    Ok(cells)
}
