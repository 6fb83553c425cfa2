// The parts of ECharts that charts are drawn with. The build replaces this file's output with a bundle of them,
// which is a hundredth of the package's size, so an installed Tattletale does not depend on ECharts.
import { BarChart, CustomChart, LineChart } from "echarts/charts";
import { GridComponent, LegendPlainComponent, TitleComponent } from "echarts/components";
import { use } from "echarts/core";
import { CanvasRenderer, SVGRenderer } from "echarts/renderers";
import "./text-cache.ts";

use([BarChart, CustomChart, LineChart, GridComponent, LegendPlainComponent, TitleComponent]);
use([CanvasRenderer, SVGRenderer]);

export { format, init } from "echarts/core";
