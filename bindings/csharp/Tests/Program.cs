using System.Globalization;
using System.Text;
using Chinwag.Tests;

CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
Console.OutputEncoding = new UTF8Encoding(false);
switch (args)
{
    case ["host", var play, var built, var saveTo, var loadFrom]:
        new Host(built, saveTo, loadFrom).Play(play);
        break;
    case ["api", var built]:
        ApiTests.RunAll(built);
        break;
    case ["declarations"]:
        Declarations.PrintAsC();
        break;
    default:
        throw new ArgumentException("usage: Tests host PLAY BUILT SAVE_TO LOAD_FROM | api BUILT | declarations");
}
